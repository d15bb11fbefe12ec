// Answers from Udacity's CS344 include this file without using it. Here the grader has the reference, and compares.
