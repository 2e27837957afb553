# @package _global_
defaults:
  - override /model/char_encoder: none
