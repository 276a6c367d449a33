module "sibling" { source = "../sibling" }

output "id" {
  type  = string
  value = module.sibling.id
}

output "ports" {
  type  = set(number)
  value = [443, 80]
}

output "endpoints" {
  type  = map(object({ host = string, tags = map(string), extra = any }))
  value = { web = { host = "web.internal", tags = { tier = "front" }, extra = [7] } }
}
