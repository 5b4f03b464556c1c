"""Training of HSDreport, and extraction of its labels from echocardiography reports."""
