"""Tables, migrations and transactions. Knows the rules, but not Discord."""
