+mate(Mate) : .my_name(Me) & Me < Mate <- go_to(north_plate).
+mate(_) <- !carry.

+!carry <- go_to(north_porch); .wait(open(north)); go_to(north_vault); !fill; go_to(depot); !carry.

+!fill : .count(carries(_, gold), 3).
+!fill : item(Id, gold) <- approach(Id); pick_up(Id); !fill.
+!fill <- .wait(250); !fill.
