// Mentor wants Hero to succeed, and nobody to come to harm.
{ include("library.asl") }

concern(support(hero), 0.45).
concern(help(hero, work), 0.5).
concern(hinder(_, harm(_)), 0.55).

standard(free(_), 0.9).
standard(defuse, 0.7).
standard(bind(_), -0.8).
standard(bomb(_), -0.9).
standard(insult(_), -0.25).
standard(slap(_), -0.4).
standard(harm(_), -0.6).
standard(punish(_), 0.15).
standard(please(_), 0.4).
standard(work, 0.3).
standard(gloat, -0.5).

preference(hero, 0.4).
preference(victim, 0.3).
preference(villain, -0.2).
