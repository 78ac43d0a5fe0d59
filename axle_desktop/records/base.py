"""What all stored records share."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Anything stored. Unknown fields are refused, so that no reader drops what it can't understand."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)
