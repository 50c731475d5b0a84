package graph

var DeepComponents = Directed.deepComponents
