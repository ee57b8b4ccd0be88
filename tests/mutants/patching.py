"""How a variant of the bundled runtime replaces one of its parts."""

import os


def patch(owner, name):
    """The decorated function takes the place of `owner.name`, and gets the original first."""

    def replace(function):
        original = getattr(owner, name)
        setattr(owner, name, lambda *args, **options: function(original, *args, **options))

    return replace


def change_result(owner, name, change):
    patch(owner, name)(lambda original, *args, **options: change(original(*args, **options)))


def skip(owner, name):
    patch(owner, name)(lambda *_, **__: None)


def recover(owner, name, errors, instead):
    """When `owner.name` raises one of `errors`, it gives `instead(error, *its arguments)`."""

    @patch(owner, name)
    def _(original, *args):
        try:
            return original(*args)
        except errors as error:
            return instead(error, *args)


def crash(*cause):
    os.write(2, f"uncaught: {cause[0]}\n".encode(errors="replace"))
    os._exit(1)


def set_limits(**limits):
    from skillgauge.commands import serve

    change_result(serve, "read_limits", lambda given: given._replace(**limits))
