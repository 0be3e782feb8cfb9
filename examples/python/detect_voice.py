"""Streams recordings through Silero VAD, each on its own thread with its own clone of the model.

    python detect_voice.py silero_vad.jit first.raw second.raw

A recording is mono float32 at 16 kHz. Each line of the output has a recording, a time in seconds
and the probability of speech.
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import rushlight

RATE = 16000
CHUNK = 512


def listen(model: rushlight.Module, path: str) -> list[float]:
    samples = np.fromfile(path, np.float32)
    chunks = samples[: len(samples) // CHUNK * CHUNK].reshape(-1, 1, CHUNK)
    return [model(chunk, RATE).item() for chunk in chunks]


def main(model_path: str, *recordings: str) -> None:
    model = rushlight.load(model_path)
    clones = [model.clone() for _ in recordings]
    with ThreadPoolExecutor() as threads:
        for path, speech in zip(recordings, threads.map(listen, clones, recordings)):
            for index, chance in enumerate(speech):
                print(f"{path} {index * CHUNK / RATE:.3f} {chance:.6f}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
