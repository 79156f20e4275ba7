"""YAML whose aliases cannot make a small file stand for a huge one."""

from itertools import chain
from typing import Any

import yaml

from askance.errors import AskanceError

MOST_VALUES = 5_000_000


class BoundedLoader(yaml.BaseLoader):
    """Every value stays text."""

    def construct_document(self, node: yaml.Node) -> Any:
        if _values(node, {}) > MOST_VALUES:
            raise AskanceError(f"it has over {MOST_VALUES:,} values, with its aliases written out")
        return super().construct_document(node)


def _values(node: yaml.Node, counted: dict[yaml.Node, int]) -> int:
    if isinstance(node, yaml.ScalarNode):
        return 1
    if node not in counted:
        counted[node] = 1  # An alias may lead back here.
        below = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
        counted[node] += sum(_values(each, counted) for each in below)
    return counted[node]
