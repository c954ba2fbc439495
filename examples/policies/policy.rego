package soma

decision := {"allow": count(deny) == 0, "reason": concat("; ", deny)}

deny contains "nothing goes to the blocked vendor" if {
	input.action.payee == "blocked-vendor"
}

deny contains "no single spend over 5 USD" if {
	input.action.kind == "spend"
	input.action.amount > 5
}

deny contains "a child states its own budget" if {
	input.action.kind == "send"
	input.action.depth > 0
	not input.mandate.max_cost_usd
}
