# @package _global_
defaults:
  - override /model/context_encoder: none
