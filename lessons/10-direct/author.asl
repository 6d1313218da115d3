!write.
+!write <- .shuffle([balcony, garden, square], [Place | _]); say("the scene is ", Place).
