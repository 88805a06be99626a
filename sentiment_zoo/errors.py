"""The error that users are meant to see."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the fix."""


class TrainingWarning(UserWarning):
    """Training finished, but the model may not be what the user hopes."""
