"""The form under which a termbase lists a term, by the model and by the documents."""
