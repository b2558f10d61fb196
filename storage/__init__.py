"""Tables, migrations and transactions. Knows the rules, but not Discord."""

from storage import compat  # noqa: F401  It forwards the import paths of earlier releases.
