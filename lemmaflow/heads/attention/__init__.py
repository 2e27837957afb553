"""The attention decoder of Schmitt & Constant (2019)."""
