"""Well-known models with their trained weights. `make test-pretrained` downloads and runs them."""

import sys

import skimage.data
import timm
import torch
import transformers
from embedding_support import BUILD, EXAMPLES, assert_same_text, run
from PIL import Image
from torch import nn

SENTENCES = [
    "A cat is asleep on the sofa.",
    "The kitten naps on the couch all afternoon, curled up in the sun.",
    "Interest rates rose again.",
]
CATS, ESPRESSO = range(281, 286), 967


class Embedder(nn.Module):
    """The mean of the tokens, with a length of one."""

    def __init__(self, name):
        super().__init__()
        self.encoder = transformers.AutoModel.from_pretrained(name)

    def forward(self, input_ids, attention_mask):
        tokens = self.encoder(input_ids, attention_mask).last_hidden_state
        return nn.functional.normalize((tokens * attention_mask[..., None]).sum(1), dim=1)


@torch.no_grad()
def test_minilm_embeds_sentences(rushlight):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer, model = transformers.AutoTokenizer.from_pretrained(name), Embedder(name).eval()

    def encoded(sentences):
        batch = tokenizer(sentences, padding=True, return_tensors="pt")
        return batch.input_ids, batch.attention_mask

    traced = torch.jit.trace(model, encoded(["Two sentences", "of unequal length will do."]))
    batch = encoded(SENTENCES)
    cat, kitten, rates = rushlight.check(traced, *batch, expected=model(*batch))
    assert cat @ kitten > 0.5 > cat @ rates


@torch.no_grad()
def test_minilm_keeps_its_embeddings_in_bfloat16(rushlight):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer, model = transformers.AutoTokenizer.from_pretrained(name), Embedder(name).eval()
    batch = tokenizer([*SENTENCES, " ".join(SENTENCES * 3)], padding=True, return_tensors="pt")
    args = batch.input_ids, batch.attention_mask
    ours = rushlight.run(torch.jit.trace(model, args), *args, options=["--precision", "bfloat16"])
    expected = model(*args)
    cosine = torch.cosine_similarity(ours.double(), expected.double()).min()
    assert cosine > 0.999
    assert (ours - expected).abs().max() > 1e-5, "it was not rounded"


@torch.no_grad()
def test_resnet18_labels_pictures(rushlight):
    model = timm.create_model("hf_hub:timm/resnet18.a1_in1k", pretrained=True).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    photos = skimage.data.chelsea(), skimage.data.coffee()
    batch = torch.stack([prepare(Image.fromarray(photo)) for photo in photos])
    expected = model(batch)
    for form in (torch.jit.script(model), torch.jit.trace(model, batch[:1])):
        logits = rushlight.check(form, batch, expected=expected)
        assert torch.equal(logits.topk(5).indices, expected.topk(5).indices)
        cat, coffee = logits.argmax(1).tolist()
        assert cat in CATS and coffee == ESPRESSO


class Listener(nn.Module):
    def __init__(self, name):
        super().__init__()
        self.encoder = transformers.WhisperModel.from_pretrained(name).encoder

    def forward(self, spectrogram):
        return self.encoder(spectrogram).last_hidden_state


@torch.no_grad()
def test_whisper_encodes_sound(rushlight):
    name = "openai/whisper-tiny"
    model = Listener(name).eval()
    seconds = torch.arange(5 * 16000) / 16000
    chirp = torch.sin(2 * torch.pi * (200 + 150 * seconds) * seconds) + 0.02 * torch.randn(80000)
    extract = transformers.WhisperFeatureExtractor.from_pretrained(name)
    spectrogram = extract(chirp.numpy(), sampling_rate=16000, return_tensors="pt").input_features
    traced = torch.jit.trace(model, torch.zeros_like(spectrogram), check_trace=False)
    # Float32 rounding grows through these layers, so the measure is PyTorch's own distance from
    # float64.
    theirs = model(spectrogram)
    archive = rushlight.save(traced)
    exact = model.double()(spectrogram.double())
    distance = (theirs - exact).abs().max().item()
    rushlight.check(archive, spectrogram, expected=exact.float(), atol=2 * distance)


def example(script, *words):
    return run(
        sys.executable, EXAMPLES / "exported" / script, *words, env={"PYTHONPATH": BUILD / "python"}
    )


@torch.no_grad()
def test_the_example_of_exported_embeddings(tmp_path):
    name, path = "sentence-transformers/all-MiniLM-L6-v2", tmp_path / "embedder.pt2"
    example("export_embedder.py", name, path)
    batch = transformers.AutoTokenizer.from_pretrained(name)(
        SENTENCES, padding=True, return_tensors="pt"
    )
    first, *others = Embedder(name).eval()(batch.input_ids, batch.attention_mask)
    expected = "".join(
        f"{first @ vector:.6f} {text}\n" for vector, text in zip(others, SENTENCES[1:])
    )
    assert_same_text(example("embed.py", path, *SENTENCES), expected)


def test_the_example_of_exported_generation(tmp_path):
    name, path = "HuggingFaceTB/SmolLM2-135M", tmp_path / "generator.pt2"
    example("export_generator.py", name, path)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    for prompt in ("Gravity is", "Once", "def fibonacci(n):\n    if n < 2:"):
        tokens = model.generate(
            **tokenizer(prompt, return_tensors="pt"), max_new_tokens=32, do_sample=False
        )
        assert (
            example("generate.py", path, prompt)
            == tokenizer.decode(tokens[0], skip_special_tokens=True) + "\n"
        )
