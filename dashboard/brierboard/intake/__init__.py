"""Tables and the user's choices to a full plan or open questions, and then to Entries."""
