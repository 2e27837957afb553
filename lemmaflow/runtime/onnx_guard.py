"""An ONNX tensor may name a file to read its data from. A model file's graphs must not."""

from google.protobuf.message import Message


def check_self_contained(graph: bytes) -> None:
    import onnx

    def visit(message: Message) -> None:
        if isinstance(message, onnx.TensorProto):
            if message.external_data or message.data_location != onnx.TensorProto.DEFAULT:
                raise ValueError("a graph refers to data outside the file")
            return
        if isinstance(message, onnx.NodeProto) and message.domain:
            raise ValueError("a graph uses an operator outside standard ONNX")
        for field, value in message.ListFields():
            if field.message_type:
                for child in [value] if isinstance(value, Message) else value:
                    visit(child)

    visit(onnx.ModelProto.FromString(graph))
