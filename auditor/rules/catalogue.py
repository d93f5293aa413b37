"""Every rule by its id, gathered from the modules in `checks`."""

import importlib
import pkgutil
from collections.abc import Mapping
from types import MappingProxyType

from auditor.rules import checks
from auditor.rules.frame import Rule
from auditor.rules.subjects import Threshold

RULES: Mapping[str, Rule] = MappingProxyType(
    {
        rule.id: rule
        for module in pkgutil.iter_modules(checks.__path__, f"{checks.__name__}.")
        for rule in [importlib.import_module(module.name).RULE]
    }
)

THRESHOLDS: Mapping[str, Threshold] = MappingProxyType(
    {threshold.key: threshold for rule in RULES.values() for threshold in rule.thresholds}
)
