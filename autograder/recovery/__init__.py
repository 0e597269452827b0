"""Finding what the student wrote, whatever happened to the notebook. Nothing here runs their code."""
