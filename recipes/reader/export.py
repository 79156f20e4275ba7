"""Writes the encoder as an ONNX graph of whole-number weights, for one text at a time."""

import hashlib
from itertools import count

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from askance.encoder.network import KIND
from askance.files import models
from recipes.reader.network import EPSILON, HEADS, POOLED, WIDTH

LEVELS = 63  # With more, sums overflow on processors that have AVX2 and no VNNI.
_RUNTIME = "com.microsoft"  # ONNX Runtime's own fused operators.


class _Graph:
    def __init__(self):
        self.nodes, self.constants, self._names = [], [], map("v{}".format, count())

    def add(self, operator, *inputs, outputs=1, domain="", **attributes):
        """Each input is a name, or an array or tensor to be stored."""
        inputs = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        names = [next(self._names) for _ in range(outputs)]
        self.nodes.append(helper.make_node(operator, inputs, names, domain=domain, **attributes))
        return names[0] if outputs == 1 else names

    def linear(self, states, layer):
        scales = layer.weight.abs().amax(1) / LEVELS
        whole = (layer.weight.T / scales).round().numpy().astype(np.int8)
        inputs = states, whole, scales, np.zeros(len(scales), np.int8), layer.bias
        return self.add("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)

    def norm(self, states, added, layer):
        inputs = self.add("Add", states, added), layer.weight, layer.bias
        return self.add("LayerNormalization", *inputs, epsilon=EPSILON)

    def _constant(self, values):
        self.constants.append(numpy_helper.from_array(np.asarray(values), next(self._names)))
        return self.constants[-1].name


def graph_of(network, pooling, words, scales):
    graph, network = _Graph(), network.requires_grad_(False)
    add = graph.add
    whole = add("Cast", add("Gather", words, "ids"), to=TensorProto.FLOAT)
    positions = add("Slice", network.positions[None], [0], add("Shape", "ids", start=1), [1])
    states = graph.norm(add("Mul", whole, add("Gather", scales, "ids")), positions, network.norm)
    levels = [states]
    for layer in network.layers:
        parts = add("Split", graph.linear(states, layer.attend), outputs=3, axis=2)
        mixed = add("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=HEADS)
        states = graph.norm(graph.linear(mixed, layer.merge), states, layer.first_norm)
        wide = add("Gelu", graph.linear(states, layer.widen), domain=_RUNTIME)
        states = graph.norm(graph.linear(wide, layer.narrow), states, layer.second_norm)
        levels.append(states)
    means = [add("ReduceMean", levels[level], axes=[1], keepdims=0) for level in POOLED]
    vector = add("Gemm", add("Concat", *means, axis=1), pooling.weight, pooling.bias, transB=1)
    described = helper.make_tensor_value_info
    whole_graph = helper.make_graph(
        graph.nodes,
        "encoder",
        [described("ids", TensorProto.INT64, [1, "tokens"])],
        [
            described(states, TensorProto.FLOAT, [1, "tokens", WIDTH]),
            described(vector, TensorProto.FLOAT, [1, WIDTH]),
        ],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole_graph, opset_imports=versions, ir_version=8).SerializeToString()


def save_encoder(path, network, pooling, description, words, scales):
    files = {
        "network": graph_of(network, pooling, words, scales),
        "tokenizer": description.encode(),
    }
    settings = {"edition": hashlib.sha256(b"".join(files.values())).hexdigest()[:16]}
    arrays = {name: np.frombuffer(content, np.uint8) for name, content in files.items()}
    models.save_model(path, KIND, models.Stored(settings, arrays))
