"""The fictional business whose site `altspot demo` audits."""

NAME = "Puddlewick Bakehouse"
PHONE = "(503) 555-0142"
ADDRESS = "12 Example Lane, Puddlewick, OR 97000"
COUNTRY = "US"
