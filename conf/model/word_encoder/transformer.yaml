name: FacebookAI/xlm-roberta-base # any encoder of the Hugging Face Hub, or a folder with one
layers: null # the first and the last of those that are averaged, as in [5,8]; null is the middle third
fine_tune: false # frozen, its vectors are computed once and cached
lr: 3.0e-5 # of the transformer, when it is fine-tuned
quantize: true # a frozen one to 8 bits
dropout: 0.3
gain: 0.1 # of its vectors, beside those from the characters
