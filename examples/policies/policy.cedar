// Cedar refuses whatever no policy permits, so this one starts from allowing.
permit (principal, action, resource);

@id("nothing goes to the blocked vendor")
forbid (principal, action, resource)
when { context.payee == "blocked-vendor" };

@id("no single spend over 5 USD")
forbid (principal, action == Action::"spend", resource)
when { context.amount_micro_usd > 5000000 };

@id("a child states its own budget")
forbid (principal, action == Action::"send", resource)
when { context.depth > 0 && !(context.mandate has max_cost_micro_usd) };
