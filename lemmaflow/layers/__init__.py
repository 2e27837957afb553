"""The torch parts that heads share."""
