-- A project in version 1 of the format. Every later release must open it; never regenerate it.
PRAGMA application_id = 1097757795;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE annotators (name TEXT PRIMARY KEY);
INSERT INTO "annotators" VALUES('ana');
INSERT INTO "annotators" VALUES('omar');
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    words INTEGER NOT NULL,
    header TEXT NOT NULL
);
INSERT INTO "documents" VALUES(1,'casa','casa.txt',10,'{"text":"Ana vede una casa . Il tetto 😀 : dammelo","language":"it","words":[[0,3],[3,7],[7,10],[10,14],[14,15],[15,17],[17,22],[22,23],[23,24],[24,31]]}');
CREATE TABLE history (
    document INTEGER NOT NULL REFERENCES documents,
    layer TEXT NOT NULL,
    revision INTEGER NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    request TEXT NOT NULL,
    operation TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    standing TEXT NOT NULL,
    PRIMARY KEY (document, layer, revision)
);
INSERT INTO "history" VALUES(1,'ana',1,'2027-01-04 23:02:26','0','{"do":"splitword","word":24.0,"parts":["da me lo"]}','{"s15.0":{"is":"sentence","sentence":{"start":0,"end":0},"words":[{"at":[15.0,17.0],"word":{"form":"Il","start":20,"end":22}},{"at":[17.0,22.0],"word":{"form":"tetto","start":23,"end":28}},{"at":[22.0,23.0],"word":{"form":"😀","start":29,"end":30}},{"at":[23.0,24.0],"word":{"form":":","start":31,"end":32}},{"at":[24.0,31.0],"word":{"form":"dammelo","start":33,"end":40}}]}}','{"s15.0":{"is":"sentence","sentence":{"start":0,"end":0},"words":[{"at":[15.0,17.0],"word":{"form":"Il","start":20,"end":22}},{"at":[17.0,22.0],"word":{"form":"tetto","start":23,"end":28}},{"at":[22.0,23.0],"word":{"form":"😀","start":29,"end":30}},{"at":[23.0,24.0],"word":{"form":":","start":31,"end":32}},{"at":[24.0,26.333333333333332],"word":{"form":"da","start":33,"end":40}},{"at":[26.333333333333332,28.666666666666668],"word":{"form":"me","start":33,"end":40}},{"at":[28.666666666666668,31.0],"word":{"form":"lo","start":33,"end":40}}],"tokens":[[[24.0,31.0],{"start":0,"end":0,"form":"dammelo"}]]}}','done');
INSERT INTO "history" VALUES(1,'ana',2,'2027-01-04 23:02:26','1','{"do":"remove","target":"m0.2"}','{"m0.2":{"is":"mention","at":[[22.0,23.0]],"head":[22.0,23.0],"entity":"e0.5","confidence":0.1,"head_stated":false,"state":"suggested"}}','{"m0.2":null}','done');
INSERT INTO "history" VALUES(1,'ana',3,'2027-01-04 23:02:26','2','{"do":"connect","mention":[[15.0,22.0]],"kind":"bridging","target":"m0.1","link":null,"host":false}','{"m0.1":{"is":"mention","at":[[7.0,14.0]],"head":[10.0,14.0],"entity":"e0.4","confidence":0.6,"state":"suggested"},"m3.0":null,"l3.1":null}','{"m0.1":{"is":"mention","at":[[7.0,14.0]],"head":[10.0,14.0],"entity":"e0.4","state":"open"},"m3.0":{"is":"mention","at":[[15.0,22.0]],"head":[15.0,17.0],"entity":"e3.2","head_stated":false},"l3.1":{"is":"link","kind":"bridging","anaphor":"m3.0","antecedents":["m0.1"]}}','done');
INSERT INTO "history" VALUES(1,'ana',4,'2027-01-04 23:02:26','3','{"do":"mark","at":[[24.0,26.333333333333332]],"form":"zero"}','{"m4.0":null}','{"m4.0":{"is":"mention","at":[[24.0,26.333333333333332]],"head":[24.0,26.333333333333332],"entity":"e4.1","form":"zero","head_stated":false,"state":"open","node":{"at":[24.0,24.0],"word":{"form":"_","start":33,"end":33,"upos":"PRON","deprel":"nsubj","empty":true},"head":24.0}}}','done');
INSERT INTO "history" VALUES(1,'ana',5,'2027-01-04 23:02:26','4','{"do":"corefer","mention":"m4.0","target":"m0.0","whole":false}','{"m0.0":{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e0.3","confidence":0.9,"head_stated":false,"state":"suggested"},"m4.0":{"is":"mention","at":[[24.0,26.333333333333332]],"head":[24.0,26.333333333333332],"entity":"e4.1","form":"zero","head_stated":false,"state":"open","node":{"at":[24.0,24.0],"word":{"form":"_","start":33,"end":33,"upos":"PRON","deprel":"nsubj","empty":true},"head":24.0}}}','{"m0.0":{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e0.3","head_stated":false,"state":"open"},"m4.0":{"is":"mention","at":[[24.0,26.333333333333332]],"head":[24.0,26.333333333333332],"entity":"e0.3","form":"zero","antecedent":"m0.0","head_stated":false,"node":{"at":[24.0,24.0],"word":{"form":"_","start":33,"end":33,"upos":"PRON","deprel":"nsubj","empty":true},"head":24.0}}}','done');
INSERT INTO "history" VALUES(1,'ana',6,'2027-01-04 23:02:26','5','{"do":"mark","at":[[28.666666666666668,31.0]],"form":"nominal"}','{"m6.0":null}','{"m6.0":{"is":"mention","at":[[28.666666666666668,31.0]],"head":[28.666666666666668,31.0],"entity":"e6.1","form":"clitic","head_stated":false,"state":"open"}}','done');
INSERT INTO "history" VALUES(1,'ana',7,'2027-01-04 23:02:26','6','{"do":"corefer","mention":"m6.0","target":"m3.0","whole":false}','{"m6.0":{"is":"mention","at":[[28.666666666666668,31.0]],"head":[28.666666666666668,31.0],"entity":"e6.1","form":"clitic","head_stated":false,"state":"open"}}','{"m6.0":{"is":"mention","at":[[28.666666666666668,31.0]],"head":[28.666666666666668,31.0],"entity":"e3.2","form":"clitic","antecedent":"m3.0","head_stated":false}}','done');
INSERT INTO "history" VALUES(1,'ana',8,'2027-01-04 23:02:26','7','{"do":"second","mention":"m6.0","target":"m0.1","drop":false}','{"m6.0":{"is":"mention","at":[[28.666666666666668,31.0]],"head":[28.666666666666668,31.0],"entity":"e3.2","form":"clitic","antecedent":"m3.0","head_stated":false}}','{"m6.0":{"is":"mention","at":[[28.666666666666668,31.0]],"head":[28.666666666666668,31.0],"entity":"e3.2","form":"clitic","antecedent":"m3.0","alternative":{"antecedents":["m0.1"]},"head_stated":false}}','done');
INSERT INTO "history" VALUES(1,'ana',9,'2027-01-04 23:02:26','8','{"do":"status","finished":true,"comment":"done"}','{"status":null}','{"status":{"is":"status","finished":true,"comment":"done"}}','done');
INSERT INTO "history" VALUES(1,'omar',1,'2027-01-04 23:02:26','9','{"do":"describe","mention":"m0.0","name":"type","value":"person","second":false}','{"m0.0":{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e0.3","confidence":0.9,"head_stated":false,"state":"suggested"}}','{"m0.0":{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e0.3","attributes":{"type":"person"},"head_stated":false,"state":"open"}}','done');
INSERT INTO "history" VALUES(1,'omar',2,'2027-01-04 23:02:26','10','{"do":"mark","at":[[3.0,7.0]],"form":"nominal"}','{"m2.0":null}','{"m2.0":{"is":"mention","at":[[3.0,7.0]],"head":[3.0,7.0],"entity":"e2.1","head_stated":false,"state":"open"}}','undone');
INSERT INTO "history" VALUES(1,'omar',3,'2027-01-04 23:02:26','11','{"do":"step","way":"undo"}','{"m2.0":{"is":"mention","at":[[3.0,7.0]],"head":[3.0,7.0],"entity":"e2.1","head_stated":false,"state":"open"}}','{"m2.0":null}','step');
INSERT INTO "history" VALUES(1,'gold',1,'2027-01-04 23:02:26','12','{"do":"accept"}','{"m1.0":null}','{"m1.0":{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e1.1","head_stated":false}}','done');
INSERT INTO "history" VALUES(1,'gold',2,'2027-01-04 23:02:26','13','{"do":"decide","question":"v[(0.0, 3.0)]1 attribute type","annotator":"omar"}','{"m1.0":{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e1.1","head_stated":false},"v[(0.0, 3.0)]1 attribute type":null}','{"m1.0":{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e1.1","attributes":{"type":"person"},"head_stated":false},"v[(0.0, 3.0)]1 attribute type":{"is":"verdict"}}','done');
INSERT INTO "history" VALUES(1,'gold',3,'2027-01-04 23:02:26','14','{"do":"status","finished":true,"comment":""}','{"status":null}','{"status":{"is":"status","finished":true}}','done');
CREATE TABLE items (
    document INTEGER NOT NULL REFERENCES documents,
    layer TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT,
    PRIMARY KEY (document, layer, key)
) WITHOUT ROWID;
INSERT INTO "items" VALUES(1,'(start)','e0.3','{"is":"entity","label":"e7"}');
INSERT INTO "items" VALUES(1,'(start)','m0.0','{"is":"mention","at":[[0,3]],"head":[0,3],"entity":"e0.3","confidence":0.9,"head_stated":false,"state":"suggested"}');
INSERT INTO "items" VALUES(1,'(start)','m0.1','{"is":"mention","at":[[7,14]],"head":[10,14],"entity":"e0.4","confidence":0.6,"state":"suggested"}');
INSERT INTO "items" VALUES(1,'(start)','m0.2','{"is":"mention","at":[[22,23]],"head":[22,23],"entity":"e0.5","confidence":0.1,"head_stated":false,"state":"suggested"}');
INSERT INTO "items" VALUES(1,'(text)','s0.0','{"is":"sentence","sentence":{"start":0,"end":0},"words":[{"at":[0,3],"word":{"form":"Ana","start":0,"end":3}},{"at":[3,7],"word":{"form":"vede","start":4,"end":8}},{"at":[7,10],"word":{"form":"una","start":9,"end":12}},{"at":[10,14],"word":{"form":"casa","start":13,"end":17}},{"at":[14,15],"word":{"form":".","start":18,"end":19}}]}');
INSERT INTO "items" VALUES(1,'(text)','s15.0','{"is":"sentence","sentence":{"start":0,"end":0},"words":[{"at":[15.0,17.0],"word":{"form":"Il","start":20,"end":22}},{"at":[17.0,22.0],"word":{"form":"tetto","start":23,"end":28}},{"at":[22.0,23.0],"word":{"form":"😀","start":29,"end":30}},{"at":[23.0,24.0],"word":{"form":":","start":31,"end":32}},{"at":[24.0,26.333333333333332],"word":{"form":"da","start":33,"end":40}},{"at":[26.333333333333332,28.666666666666668],"word":{"form":"me","start":33,"end":40}},{"at":[28.666666666666668,31.0],"word":{"form":"lo","start":33,"end":40}}],"tokens":[[[24.0,31.0],{"start":0,"end":0,"form":"dammelo"}]]}');
INSERT INTO "items" VALUES(1,'ana','l3.1','{"is":"link","kind":"bridging","anaphor":"m3.0","antecedents":["m0.1"]}');
INSERT INTO "items" VALUES(1,'ana','m0.0','{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e0.3","head_stated":false,"state":"open"}');
INSERT INTO "items" VALUES(1,'ana','m0.1','{"is":"mention","at":[[7.0,14.0]],"head":[10.0,14.0],"entity":"e0.4","state":"open"}');
INSERT INTO "items" VALUES(1,'ana','m0.2',NULL);
INSERT INTO "items" VALUES(1,'ana','m3.0','{"is":"mention","at":[[15.0,22.0]],"head":[15.0,17.0],"entity":"e3.2","head_stated":false}');
INSERT INTO "items" VALUES(1,'ana','m4.0','{"is":"mention","at":[[24.0,26.333333333333332]],"head":[24.0,26.333333333333332],"entity":"e0.3","form":"zero","antecedent":"m0.0","head_stated":false,"node":{"at":[24.0,24.0],"word":{"form":"_","start":33,"end":33,"upos":"PRON","deprel":"nsubj","empty":true},"head":24.0}}');
INSERT INTO "items" VALUES(1,'ana','m6.0','{"is":"mention","at":[[28.666666666666668,31.0]],"head":[28.666666666666668,31.0],"entity":"e3.2","form":"clitic","antecedent":"m3.0","alternative":{"antecedents":["m0.1"]},"head_stated":false}');
INSERT INTO "items" VALUES(1,'ana','status','{"is":"status","finished":true,"comment":"done"}');
INSERT INTO "items" VALUES(1,'gold','m1.0','{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e1.1","attributes":{"type":"person"},"head_stated":false}');
INSERT INTO "items" VALUES(1,'gold','status','{"is":"status","finished":true}');
INSERT INTO "items" VALUES(1,'gold','v[(0.0, 3.0)]1 attribute type','{"is":"verdict"}');
INSERT INTO "items" VALUES(1,'omar','m0.0','{"is":"mention","at":[[0.0,3.0]],"head":[0.0,3.0],"entity":"e0.3","attributes":{"type":"person"},"head_stated":false,"state":"open"}');
INSERT INTO "items" VALUES(1,'omar','m2.0',NULL);
CREATE TABLE layers (
    document INTEGER NOT NULL REFERENCES documents,
    layer TEXT NOT NULL,
    revision INTEGER NOT NULL,
    confirmed INTEGER NOT NULL,
    suggested INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    PRIMARY KEY (document, layer)
);
INSERT INTO "layers" VALUES(1,'(start)',0,0,3,0);
INSERT INTO "layers" VALUES(1,'(text)',1,0,0,0);
INSERT INTO "layers" VALUES(1,'ana',9,6,0,1);
INSERT INTO "layers" VALUES(1,'omar',3,1,2,0);
INSERT INTO "layers" VALUES(1,'gold',3,1,0,1);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('scheme','{"name":"small","forms":["nominal","zero","clitic"],"conventions":{},"attributes":{"type":{"values":["person","object"]}},"relations":{"bridging":{"part":""}}}');
CREATE TABLE tokens (digest TEXT PRIMARY KEY, layer TEXT NOT NULL);
CREATE INDEX standings ON history (document, layer, standing, revision);
COMMIT;
