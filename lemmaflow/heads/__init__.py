"""A folder for each head. `registry` lists them."""
