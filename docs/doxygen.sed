# Doxygen's input filter. It turns the comment that opens a header into a @file comment.
1,/^#/s|^//|///|
1s|^///|/// @file\
///|
