"""Pickling an environment in one piece."""

from typing import Any

import cloudpickle


class PickledWhole:
    """Hides an environment's arrays from object stores such as joblib's.

    Those would hand each array back apart from the others that share its memory, and perhaps read-only. Compiled code
    writes to them unchecked.
    """

    def __getstate__(self) -> dict[str, Any]:
        return {"pickled": cloudpickle.dumps(vars(self))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(cloudpickle.loads(state["pickled"]))
