// refuse: ':' inheritance was removed
class A {}
class B : A {} // E0100
