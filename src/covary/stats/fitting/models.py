"""The families of curves. Each is a polynomial once x, y or both are logged."""

from typing import Literal, NamedTuple

from covary.errors import Option, OptionError, require_choice

ModelName = Literal[
    "line", "quadratic", "cubic", "quartic", "polynomial",
    "exponential", "power", "logarithmic", "robust",
]  # fmt: skip
Scale = Literal["log", "original"]

MAX_DEGREE = 10


class Model(NamedTuple):
    """A family, and how it is to be fitted."""

    name: str
    degree: int = 1
    log_x: bool = False
    log_y: bool = False
    intercept: bool = True
    errors_on_log: bool = False  # Whether it is the squared error in ln y that is least.

    @property
    def size(self) -> int:
        """The number of coefficients that are fitted."""
        return self.degree + self.intercept

    @property
    def straight(self) -> bool:
        """Whether the graph is a straight line."""
        return self.degree == 1 and not self.log_x and not self.log_y

    @property
    def nonlinear(self) -> bool:
        """Whether it is an exponential or power curve with its squared error least in y itself."""
        return self.log_y and not self.errors_on_log

    def is_factor(self, power: int) -> bool:
        """Say whether a coefficient is e to the polynomial's, as a and b of a·bˣ are."""
        return self.log_y and not (power and self.log_x)

    @property
    def noun(self) -> str:
        """What to call it in a sentence."""
        if self.name == "polynomial":
            return f"polynomial of degree {self.degree}"
        if self.log_x or self.log_y:
            return f"{self.name} curve"
        return "robust line" if self.name == "robust" else self.name


FAMILIES = {
    model.name: model
    for model in (
        Model("line"),
        Model("quadratic", 2),
        Model("cubic", 3),
        Model("quartic", 4),
        Model("polynomial"),
        Model("exponential", log_y=True, errors_on_log=True),
        Model("power", log_x=True, log_y=True, errors_on_log=True),
        Model("logarithmic", log_x=True),
        Model("robust"),
    )
}
LINE = FAMILIES["line"]


def model_named(
    name: str, *, degree: int | None = None, intercept: bool = True, scale: str | None = None
) -> Model:
    """Return the model that `fit`'s options ask for. A degree alone means a polynomial."""
    require_choice("model", name, FAMILIES)
    model = FAMILIES[name]
    if name == "polynomial" or (name == "line" and degree not in (None, 1)):
        if degree is None or degree not in range(1, MAX_DEGREE + 1):
            raise OptionError(
                f"A polynomial needs a whole degree from 1 to {MAX_DEGREE}, such as ",
                Option("degree", 5),
                ".",
            )
        model = Model("polynomial", int(degree))
    elif degree not in (None, model.degree):
        raise OptionError(
            Option("degree", degree), " does not go with ", Option("model", name), "."
        )
    if scale is not None:
        require_choice("scale", scale, ("log", "original"))
        if scale == "log" and not model.log_y:
            raise OptionError(Option("scale", scale), " is for the exponential and power models.")
        model = model._replace(errors_on_log=scale == "log")
    if not intercept and (model.log_x or model.log_y or name == "robust"):
        raise OptionError(Option("intercept", False), " is for the line and polynomials.")
    return model if intercept else model._replace(intercept=False)
