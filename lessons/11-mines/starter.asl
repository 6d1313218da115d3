// Both of you run this, and both end up in front of a shut door. Compare the names in
// .my_name(Me) and mate(Mate) to settle who goes to north_plate.
+mate(Mate) <- !carry.

+!carry <- go_to(north_porch); .wait(open(north)); go_to(north_vault).
// Gold in sight is item(Id, gold). Take it with approach(Id); pick_up(Id).
