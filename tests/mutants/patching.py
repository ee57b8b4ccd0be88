"""How a variant of the bundled runtime replaces one of its parts."""


def patch(owner, name):
    """The decorated function takes the place of `owner.name`, and gets the original first."""

    def replace(function):
        original = getattr(owner, name)
        setattr(owner, name, lambda *args, **options: function(original, *args, **options))

    return replace
