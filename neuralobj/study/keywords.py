"""The keywords that evaluate, compare and train_predictor share: for the table, and for the net."""

from collections.abc import Mapping
from typing import Any, cast

from neuralobj.data.settings import check_int, check_settings
from neuralobj.errors import InputTypeError
from neuralobj.net import Settings
from neuralobj.tables.sheet import Options


class Keywords(Options, total=False):
    hidden: int | None
    learning_rate: float
    initial_bounds: float
    epochs: int
    shuffle: bool
    bias: float
    output_bias: bool
    momentum: float
    weight_decay: float


SETTINGS = [name for name in Keywords.__annotations__ if name not in Options.__annotations__]


def split_keywords(keywords: Mapping[str, Any]) -> tuple[Options, Settings]:
    """Those for reading the table, and the net's settings, which are not yet checked."""
    for name in keywords:
        if name not in Keywords.__annotations__:
            raise InputTypeError(f"there is no setting {name!r}; there are {', '.join(SETTINGS)}")
    options = {name: x for name, x in keywords.items() if name not in SETTINGS}
    settings = {name: x for name, x in keywords.items() if name in SETTINGS and x is not None}
    return cast(Options, options), settings


def check_setting(name: str, value: object) -> Any:
    return check_int(name, value) if name == "hidden" else check_settings(**{name: value})[name]


def setting_text(value: object) -> str:
    """As the command line takes it."""
    return str(value).lower() if isinstance(value, int) else f"{value:g}"
