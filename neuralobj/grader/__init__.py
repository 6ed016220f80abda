"""grade: runs a program, asks it one question at a time, and marks each part."""
