"""For the classroom: explain a tree, check a student's, make an exercise."""
