_target_: lemmaflow.nn.NoContextEncoder
