// Empties the vaults in turn. Of two mates, the first by name holds the doors, and the other
// carries. The carrier says "hold north" or "hold south", as miner.py does.
other(north, south). other(south, north).
full :- .count(carries(_, gold), N) & hands(Most) & N >= Most.
spot(Vault, Part, Place) :- .concat(Vault, "_", Part, Text) & .term2string(Place, Text).

+mate(Mate) : .my_name(Me) & Mate < Me & not .intend(raid(_)) <- .shuffle([north, south], [V | _]); !raid(V).

+heard(Mate, Text) : mate(Mate) & other(Vault, _) & .concat("hold ", Vault, Text)
  <- !hold(Vault).
+!hold(Vault) : spot(Vault, plate, Plate) <- go_to(Plate).
-!hold(_).

+!raid(Vault) : other(Vault, Next) <- !fetch(Vault, Next); !deliver; !raid(Next).

+!fetch(Vault, Next) : mate(Mate) & spot(Vault, porch, Porch) & spot(Vault, vault, Inside)
  <- say_to(Mate, "hold ", Vault); go_to(Porch); .wait(open(Vault), 10000);
     go_to(Inside); !fill; go_to(Porch);
     say_to(Mate, "hold ", Next).
-!fetch(_, _) <- .wait(250).

@nearest[utility(50 - .distance(Id))]
+!fill : not full & item(Id, gold) <- !take(Id); !fill.
+!fill.
+!take(Id) <- approach(Id); pick_up(Id).
-!take(_) <- .wait(250).

+!deliver : carries(_, gold) <- go_to(depot).
+!deliver.
-!deliver.
