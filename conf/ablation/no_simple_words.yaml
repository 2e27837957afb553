# @package _global_
data: {word_ratio: 0}
