output "id" { value = "from-sibling" }
