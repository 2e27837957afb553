# @package _global_
defaults:
  - override /embeddings: none
