class InputError(Exception):
    """Something a person supplied cannot be used. The message is one sentence, fit to show them."""
