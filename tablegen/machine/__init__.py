"""What the machine has to offer: threads, instructions, memory and locks."""
