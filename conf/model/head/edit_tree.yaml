_target_: lemmaflow.nn.EditTreeHead
applicable_input: true # the paper's A vector
rank: 32 # of its matrix, beside a diagonal; `full` is the paper's trees x trees
softplus: true
restrict: true # choose among the applicable trees only
mask_loss: false # leave the other trees out of the softmax in training too
max_characters: 25 # that the character encoder reads
