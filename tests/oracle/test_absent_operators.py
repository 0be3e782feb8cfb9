"""Each schema of PyTorch's compiles here, or is listed with the reason why it does not."""

import re

import torch

SPACES = ("aten", "prim", "quantized")
# Operators, by patterns of their names or of "name.overload".
ABSENT = {
    "it serves training": r"""
        .*backward.* _foreach_.* _fused_(ada|sgd|dropout).* _amp_.* .*_grad _grad_sum_to_size
        _batch_norm_with_update.* batch_norm_(elemt|gather|stats|update).* _ctc_loss _masked_scale
        multilabel_margin_loss_forward retains_grad output_nr _version set_data _size_if_not_equal
    """,
    "it serves forward gradients or vmap": r"""
        .*_jvp _fw_primal.* _(make|unpack)_dual.* _(add|remove)_batch_dim _new_zeros_with_same.*
    """,
    "it prepares a model for quantization": r"choose_qparams_optimized _rowwise_prune",
    "it reaches files or other processes": r"""
        from_file save is_owner owner.* confirmed_by_owner local_value to_here get_gradients
        prim::rpc_.*
    """,
    "it needs a storage, a stream or a seed from the clock": r"""
        set set_\.source_Storage.* record_stream seed
    """,
    "it is one library's or one device's kernel behind an operator that is here": r"""
        _?cudnn_(attention|ctc|init|rnn).* .*miopen.* .*mps.* _use_cudnn.* _cufft.* _cslt.*
        _triton.* _nnpack.* _thnn_.* _(flash|efficient)_attention.*
        _scaled_dot_product_(cudnn|fused).* _scaled_dot_product_flash_attention.quantized
        _fill_mem_eff.* _fused_sdp_choice convolution_overrideable mkldnn_rnn_layer
        _mkldnn_transpose_ _propagate_xla_data _get_cpu_capability _copy_from.* _pin_memory
        _cum(min|max)_helper _histogramdd_.* _compute_linear_combination
        _index_put_impl_.hacked_twin normal.out fbgemm_linear_fp16.*out
    """,
    "its operands are laid out for a GPU's kernel": r"""
        _convert_weight_to_int4pack _weight_int4pack_mm(_with.*)? _mixed_dtypes_linear
        _scaled_grouped_mm.* _scaled_mm_v2
    """,
    "only PyTorch's own compilers and tests use it": r"""
        _test_.* _foobar _debug_.* _functional_.* _make_dep_token _assert_tensor_metadata
        _chunk_cat _has_.* _ncf_.* _resize_output_? _unsafe_masked_index_put.* _wrapped_.*
        _philox_.* is_strides_like_format quantized::conv2d_unpack_sizes dequantize.any
        prim::(AddStat|Autograd|Bail|Broadcast|Chunk|Constant|Differentiable|Fallback|Fus|Guard).*
        prim::(IfThen|Ignored|MKLDNN|MM|Python|Reduction|Requires|Static|TensorExpr|TimePoint).*
        prim::(TypeCheck|Var|mkldnn|oneDNN|profile).*
    """,
    "it is syntax, or takes what this test cannot give it": r"""
        prim::(Enum.*|ModuleContainerIndex|Tuple.*|Uninitialized|id|tolist|unchecked_cast)
        (eq|ne).enum einsum.sublist
    """,
    "PyTorch refuses it, or cannot save what it makes": r"""
        .*legacy quantized::make_quantized_cell_params
    """,
    "only Python's SobolEngine calls it": r"_sobol_.*",
    "it makes a quantized tensor with no values": r"_empty_.*_quantized empty_quantized",
    "it is for torch.nested": r".*nested.* .*jagged.*",
    "it is for a sparse layout": r"""
        .*sparse.* .*coalesce.* _?(ccol_|col_|crow_|row_)?indices.* _?values.* _convert_indices.*
        _dim[IV] _nnz dense_dim _spdiags _spsolve _to_dense hspmm smm sspaddmm native_norm
    """,
    "it is a sampler": r"_sample_dirichlet _standard_gamma binomial poisson",
}
SPELLINGS = {
    "number": "Number",
    "Device": "torch.device",
    "Generator": "torch.Generator",
    "NoneType": "None",
}


def annotation(argument):
    text = argument.type.annotation_str
    text = re.sub(r"\b(t|t1|t2|tVal)\b", "Tensor", text)
    return re.sub(r"[\w.]+", lambda name: SPELLINGS.get(name[0], name[0]), text)


def caller(number, schema):
    """A function that gives the operator all its arguments."""
    parameters = [f"a{i}: {annotation(each)}" for i, each in enumerate(schema.arguments)]
    arguments = [
        f"{each.name}=a{i}" if each.kwarg_only else f"a{i}"
        for i, each in enumerate(schema.arguments)
    ]
    operator = schema.name.replace("::", ".")
    return (
        f"def f{number}({', '.join(parameters)}):\n"
        f"    torch.ops.{operator}({', '.join(arguments)})\n"
    )


def absent_schemas(rushlight):
    schemas = [s for s in torch._C._jit_get_all_schemas() if s.name.split("::")[0] in SPACES]
    header = "import __torch__\nimport torch\nfrom numbers import Number\n"
    source = header + "".join(caller(*each) for each in enumerate(schemas))
    listing = rushlight.command("inspect", rushlight.save(source)).stdout
    assert len(re.findall(r"^  f\d+\b", listing, re.MULTILINE)) == len(schemas)
    return [
        schemas[int(n)] for n in re.findall(r"^  f(\d+) does not compile", listing, re.MULTILINE)
    ]


def writes_several_outputs(schema):
    """Python gives those as a tuple, which script cannot. A few name their one output otherwise."""
    outputs = [each for each in schema.arguments if each.is_out]
    return bool(outputs) and [(each.name, str(each.type)) for each in outputs] != [
        ("out", "Tensor")
    ]


def test_each_absent_schema_has_a_reason(rushlight):
    patterns = [pattern for text in ABSENT.values() for pattern in text.split()]
    unexplained = []
    for schema in absent_schemas(rushlight):
        name = schema.name.removeprefix("aten::")
        spellings = name, f"{name}.{schema.overload_name}"
        is_listed = any(re.fullmatch(p, spelling) for p in patterns for spelling in spellings)
        if not is_listed and not writes_several_outputs(schema):
            unexplained.append(str(schema))
    assert not unexplained, "\n".join(unexplained)
