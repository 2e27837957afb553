# @package _global_
model: {head: {word_tags: false}}
