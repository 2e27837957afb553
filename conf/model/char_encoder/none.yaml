_target_: lemmaflow.nn.NoCharEncoder
