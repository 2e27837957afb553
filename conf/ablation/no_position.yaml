# @package _global_
model: {head: {position: false}}
