"""The open dictionaries and word frequencies. Each has a row in lists.toml, and a module of that row's name."""
