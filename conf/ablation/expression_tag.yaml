# @package _global_
model: {head: {expression_tag: true}}
